HERO, NAME = "=$x$[red]<i>", "=$\\frac$ [red]<script>alert(1)</script>"
CONTENT = f"""
[heroes.'{HERO}']
name = '{NAME}'
health = 7
starts_at = "new-camp"

[spaces.new-camp]
name = "$\\\\bad$ \\u001b[31m"
region = "red"
connected_to = ["dalaran"]
"""
