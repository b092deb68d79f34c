"""Markdown: CommonMark with GitHub's tables and the containers of MkDocs."""
