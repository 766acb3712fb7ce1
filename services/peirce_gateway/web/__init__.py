"""The web page and the HTML report, which draw the same views."""
