"""What queries take and give, key by key. Each is a plain dict, and the OpenAPI schema derives from this."""
