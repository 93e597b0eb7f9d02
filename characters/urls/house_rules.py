from django.urls import path

from characters.views import house_rules

urlpatterns = [
    path("settings/skills", house_rules.house_skills, name="house_skills"),
    path("settings/skills/new", house_rules.new_house_skill, name="new_house_skill"),
    path("settings/site-rules", house_rules.use_site_rules, name="use_site_rules"),
]
