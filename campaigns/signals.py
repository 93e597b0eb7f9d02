from django.dispatch import Signal

# Sent with `turn` once a turn or its undo is committed, and with `corrected` as well once a public roll of it is put
# right. Receivers pass the news on, and change no game state.
turn_changed = Signal()

# Likewise with `expedition`, once it has been brought home or that has been taken back.
expedition_changed = Signal()
