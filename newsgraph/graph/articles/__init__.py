"""Write articles, group their duplicates, and update what derives from them."""
