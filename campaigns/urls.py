from django.contrib.auth.views import LogoutView
from django.urls import include, path

from campaigns.views import accounts, campaigns, live, members

in_campaign = [
    path("revision", live.revision, name="revision"),
    path("view-as", live.view_as, name="view_as"),
    path("settings/calendar", campaigns.calendar, name="calendar_settings"),
    path("settings/keeping", campaigns.keeping, name="keeping"),
    path("archive", campaigns.archive, name="archive_campaign"),
    path("bring-back", campaigns.bring_back, name="bring_back_campaign"),
    path("delete", campaigns.delete, name="delete_campaign"),
    path("members", members.member_list, name="members"),
    path("members/<int:member_id>", members.member, name="member"),
    path("invitation", members.invite, name="invite"),
    path("invitation/revoke", members.revoke_invitation, name="revoke_invitation"),
    path("leave", members.leave, name="leave_campaign"),
]

urlpatterns = [
    path("progress", live.progress, name="progress"),
    path("c/<int:campaign_id>/", include(in_campaign)),
    path("campaigns/new", campaigns.new_campaign, name="new_campaign"),
    path("join/<slug:token>", members.join, name="join"),
    path("sign-in", accounts.SignIn.as_view(), name="sign_in"),
    path("sign-out", LogoutView.as_view(), name="sign_out"),
    path("reset/<uidb64>/<token>", accounts.ResetPassword.as_view(), name="reset_password"),
    path("account", accounts.account, name="account"),
    path("account/password", accounts.change_password, name="change_password"),
    path("account/tokens", accounts.new_token, name="new_token"),
    path("account/tokens/<int:token_id>/revoke", accounts.revoke_token, name="revoke_token"),
]
