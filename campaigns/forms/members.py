from django import forms


class RoleForm(forms.Form):
    role = forms.ChoiceField(
        widget=forms.RadioSelect,
        choices=[
            ("player", "Player"),
            ("referee", "Referee, who sees every secret"),
            ("heir", "Referee in my place: hand the campaign over"),
            ("none", "Removed from the campaign"),
        ],
        help_text="A removed player's characters stay. To keep them from rejoining, replace the invitation link.",
    )
