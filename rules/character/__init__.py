"""A character's facts, the sheet that follows from them, and all that changes it."""
