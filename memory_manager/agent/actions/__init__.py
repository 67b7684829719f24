"""Applying intents, so that the rules on consent, scope and sharing hold whatever produced them."""
