from characters.views.summary import raised_skills

__all__ = ["raised_skills"]
