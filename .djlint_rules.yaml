- rule:
    name: W001
    message: Line over 110 characters. Make the decision in Python, or break the line.
    flags: re.MULTILINE
    patterns:
      - ^[^\n]{111,}
