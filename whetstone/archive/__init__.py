"""Moving data in and out: a campaign, one character, or the whole site."""
