from django.dispatch import Signal

# Sent with `turn` once a turn, or its undo, is committed. Receivers pass the news on, and change no game state.
clock_moved = Signal()
