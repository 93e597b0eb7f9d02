from django.dispatch import Signal

# Sent with `turn` once a turn or its undo is committed, and with `corrected` as well once a public roll of it is put
# right. Receivers pass the news on, and change no game state.
turn_changed = Signal()
