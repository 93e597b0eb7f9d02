"""What a game is, its file format, and the shipped games. Only here is one game told from another."""
