from typing import Any

from django import forms
from django.contrib.auth import password_validation
from django.contrib.auth.forms import AuthenticationForm, UsernameField

from campaigns.models import User
from campaigns.services.accounts import find_user
from rules.book.rulesets import RULESETS

PASSWORD_HELP = "At least 8 characters, and not a common one."


class SignInForm(AuthenticationForm):
    username = UsernameField(max_length=150, widget=forms.TextInput({"autofocus": True}))
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": "That username and password do not match. A site admin can give you a reset link.",
    }

    def clean_username(self) -> str:
        typed: str = self.cleaned_data["username"]
        known = find_user(typed)
        return known.username if known else typed


class NameForm(forms.ModelForm[User]):
    class Meta:
        model = User
        fields = ["username", "first_name"]
        field_classes = {"username": UsernameField}
        labels = {"first_name": "Name at the table"}
        help_texts = {"username": "For signing in. No spaces.", "first_name": "Optional. What the others see."}

    def clean_username(self) -> str:
        username: str = self.cleaned_data["username"]
        if User.objects.filter(username__iexact=username).exclude(pk=self.instance.pk).exists():
            raise forms.ValidationError("Someone already has that username.")
        return username


class NewAccountForm(NameForm):
    """When valid, `instance` is the account, with its password, and not yet saved."""

    password = forms.CharField(
        strip=False, help_text=PASSWORD_HELP, widget=forms.PasswordInput({"autocomplete": "new-password"})
    )

    def clean_password(self) -> str:
        password: str = self.cleaned_data["password"]
        password_validation.validate_password(password, User(username=self.cleaned_data.get("username", "")))
        self.instance.set_password(password)
        return password


class SetupForm(NewAccountForm):
    sample = forms.BooleanField(
        label="Add a sample campaign",
        help_text="A party with orders planned, ready to roll. You can delete it later.",
        required=False,
        initial=True,
    )
    sample_rules = forms.ChoiceField(
        label="Its rules", choices=[(key, ruleset.name) for key, ruleset in RULESETS.items()], required=False
    )


class TokenForm(forms.Form):
    name = forms.CharField(label="What it is for", max_length=60, widget=forms.TextInput({"autofocus": True}))


def with_plain_help(form: Any) -> forms.BaseForm:
    """Django's password forms list every validator; one line is enough."""
    form.fields["new_password1"].help_text = PASSWORD_HELP
    form.fields["new_password2"].help_text = ""
    form.fields["new_password2"].label = "New password again"
    plain: forms.BaseForm = form
    return plain
