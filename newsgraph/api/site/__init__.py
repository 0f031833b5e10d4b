"""The pages for people. They show what the library gives, as the JSON routes do."""
