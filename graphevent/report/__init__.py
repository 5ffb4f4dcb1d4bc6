"""The HTML report, and the page shell and style that other pages share."""
