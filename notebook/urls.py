from django.urls import path

from notebook.views import finding, pages, vaults

urlpatterns = [
    path("search", finding.search, name="search"),
    path("notebook", pages.notebook, name="notebook"),
    path("notebook.zip", vaults.export_vault, name="export_notebook"),
    path("notebook/import", vaults.import_vault, name="import_notebook"),
    path("notebook/names", finding.names, name="link_names"),
    path("notebook/find", finding.follow, name="follow_link"),
    path("notebook/mentions", finding.mentions, name="mentions"),
    path("notebook/new", pages.edit, name="new_page"),
    path("notebook/<int:page_id>", pages.page, name="page"),
    path("notebook/<int:page_id>/edit", pages.edit, name="edit_page"),
    path("notebook/<int:page_id>/reveal", pages.reveal, name="reveal_page"),
    path("notebook/<int:page_id>/delete", pages.delete, name="delete_page"),
    path("notebook/<int:page_id>/bring-back", pages.bring_back, name="bring_back_page"),
    path("notebook/<int:page_id>/versions/<int:version_id>/restore", pages.restore, name="restore_page"),
    path("notebook/<int:page_id>/pictures/<int:picture_id>", pages.picture, name="picture"),
    path("notebook/<int:page_id>/pictures/<int:picture_id>/remove", pages.remove_picture, name="remove_picture"),
]
