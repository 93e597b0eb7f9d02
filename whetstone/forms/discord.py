from django import forms


class AddressForm(forms.Form):
    address = forms.CharField(
        label="Webhook address",
        help_text="In Discord: Edit Channel, Integrations, Webhooks, New Webhook, Copy Webhook URL.",
        widget=forms.TextInput({"autocomplete": "off", "placeholder": "https://discord.com/api/webhooks/…"}),
    )
