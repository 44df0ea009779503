"""The parts of validation_campaign.py."""
