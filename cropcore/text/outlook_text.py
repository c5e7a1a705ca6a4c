"""The dashboard's old name for `text.outlook`."""

from cropcore.text.outlook import *  # noqa: F403

SUM, LOSS = say("outlook.sum"), say("outlook.loss")  # noqa: F405
