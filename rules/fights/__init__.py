"""The rules of a fight, for characters and creatures alike."""
