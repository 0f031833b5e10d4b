"""What both Cypher back ends share: the guard, the limits and the shape of an answer."""
