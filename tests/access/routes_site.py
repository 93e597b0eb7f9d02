from campaigns.models import Campaign, Invitation, Membership, Webhook
from campaigns.services.accounts import issue_token
from campaigns.services.installation import open_installation
from tests.access.world import MARKER, Access
from tests.cast import new_campaign

ROUTES = {
    **dict.fromkeys(["healthz", "setup", "sign_in", "reset_password", "join"], Access.PUBLIC),
    **dict.fromkeys(
        ["home", "sign_out", "account", "change_password", "new_token", "revoke_token", "new_campaign"],
        Access.SIGNED_IN,
    ),
    **dict.fromkeys(["campaign_settings", "members", "leave_campaign"], Access.MEMBER),
    **dict.fromkeys(["house_skills", "new_house_skill", "use_site_rules"], Access.REFEREE),
    **dict.fromkeys(["calendar_settings", "keeping", "member", "invite", "revoke_invitation"], Access.REFEREE),
    **dict.fromkeys(["archive_campaign", "bring_back_campaign", "delete_campaign"], Access.REFEREE),
    **dict.fromkeys(["discord", "retry_discord", "disconnect_discord"], Access.REFEREE),
    **dict.fromkeys(["export_campaign", "import_character"], Access.REFEREE),
    "admin_sign_in": Access.SITE_ADMIN,
    "export_character": Access.OWNER,
    **dict.fromkeys(["import_campaign", "add_sample"], Access.SIGNED_IN),
}


def furnish(table, values):
    Invitation.objects.create(campaign=table.campaign, token=MARKER)
    Invitation.objects.create(campaign=table.other_campaign, token="open")
    issue_token(user=table.referee, name=MARKER)
    Webhook.objects.create(campaign=table.campaign, path=f"1/{MARKER}")
    Campaign.objects.filter(pk=table.campaign.pk).update(discord_problem=MARKER)
    archived = new_campaign(f"{MARKER} of old", table.referee)
    Campaign.objects.filter(pk=archived.pk).update(archived=True)
    for user in (table.player, table.fellow):
        Membership.objects.create(campaign=archived, user=user)
    return {
        "setup.token": open_installation().setup_token,
        "join.token": "open",
        "reset_password.token": "spent",
        "uidb64": "MA",
        "token_id": table.referee.api_tokens.get(name=MARKER).pk,
        "member_id": table.campaign.memberships.get(user=table.fellow).pk,
        "bring_back_campaign.campaign_id": archived.pk,
        "delete_campaign.campaign_id": archived.pk,
    }
