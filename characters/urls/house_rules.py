from django.urls import path

from characters.views import house_rule_files, house_rules, house_skills

urlpatterns = [
    path("settings/house-rules", house_rules.overview, name="house_rules"),
    path("settings/house-rules/download", house_rule_files.download, name="download_house_rules"),
    path("settings/house-rules/upload", house_rule_files.upload, name="upload_house_rules"),
    path("settings/house-rules/back", house_rules.back_to_book, name="back_to_book"),
    path("settings/house-rules/new/<slug:kind_key>", house_rules.new_rule, name="new_rule"),
    path("settings/house-rules/<slug:kind_key>", house_rules.rule_list, name="rule_list"),
    path("settings/house-rules/<slug:kind_key>/<slug:key>", house_rules.rule_entry, name="rule_entry"),
    path("settings/house-rules/<slug:kind_key>/<slug:key>/change", house_rules.change_rule, name="change_rule"),
    path("settings/skills", house_skills.house_skills, name="house_skills"),
    path("settings/skills/new", house_skills.new_house_skill, name="new_house_skill"),
    path("settings/site-rules", house_skills.use_site_rules, name="use_site_rules"),
]
