"""Look entities up, and gather an entity's page."""
