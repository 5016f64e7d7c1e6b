// Takes the place of the theme's file of this name, which is 1.5 MB. The icons come from its font instead.
