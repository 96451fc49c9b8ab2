"""A small house of several floors, for the tests of what the table shows."""

from tests.support.scenes import Scene


def inn(**settings):
    """Ann and an ogre in the street, a musketeer at a window upstairs, and a rat in the cellar."""
    scene = Scene(**settings)
    scene.do("draw-building", points="5,3 15,3 15,10 5,10", name="Inn", storeys=3, cellars=1)
    scene.do("draw-building", points="18,4 23,4 23,9 18,9", name="Shed", roof_height_m=3)
    scene.do("add-door", points="7.5,10", state="open")
    scene.do("add-window", points="12.5,10", level=2)
    scene.do("draw-wall", points="10,3 10,7", level=2)
    scene.do("add-label", points="12.5,5", text="Bedroom", level=2)
    scene.do("add-stairs", points="6.5,7.5", level=0, to_level=2)
    scene.do("add-stairs", points="6.5,4.5 8.5,4.5", level=2, to_level=3)
    scene.do("add-stairs", points="13.5,4.5", level=0, to_level=-1, kind="trapdoor")
    scene.add("Ann", "blue", 7, 11).add("Ogre", "blue", 12, 15)
    scene.add("Musketeer", "red", 12, 9, level=2).add("Rat", "red", 8, 5, level=-1)
    scene.do("edit-unit", unit="Ogre", size=2)
    return scene.start()
