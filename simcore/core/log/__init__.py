"""What the logs of both rule sets share: the scene, names, changes of position and headings."""
