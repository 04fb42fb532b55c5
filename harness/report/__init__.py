"""Views of timelines: text, JSON, JUnit XML and HTML, and the run folders that hold them."""
