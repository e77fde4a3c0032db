from ebportal.commands import main

main(prog_name="ebportal")
