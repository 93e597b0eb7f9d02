"""Announcing turns in a Discord channel, through a webhook."""
