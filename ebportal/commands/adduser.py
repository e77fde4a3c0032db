import click

from ebportal.commands.portal import existing_portal


@click.command()
@click.argument("name")
@click.option("--role", type=click.Choice(["contributor", "curator", "admin"]), default="contributor")
@click.option("--email", default="", help="Where to send decisions and password resets.")
def adduser(name: str, role: str, email: str) -> None:
    """Make a verified account. The last line printed is its API token."""
    with existing_portal():
        from django.utils.crypto import get_random_string

        from accounts.enrolment import enrol
        from accounts.tokens import issue_token

        password = get_random_string(20)
        user = enrol(name, role=role, password=password, email=email)
        click.echo(f"Made the {role} {name}, with the password {password}\nAPI token:\n{issue_token(user)}")
