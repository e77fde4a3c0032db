from django import forms
from django.contrib.auth.password_validation import validate_password

from accounts.models import User


class FirstAdminForm(forms.Form):
    username = forms.CharField(max_length=150)
    email = forms.EmailField(required=False, help_text="For password resets.")
    password = forms.CharField(
        strip=False, validators=[validate_password], widget=forms.PasswordInput({"autocomplete": "new-password"})
    )


class ProfileForm(forms.ModelForm[User]):
    class Meta:
        model = User
        fields = ["credit_name"]
