"""The JSON API. Its routes call the same services and queries as the pages."""
