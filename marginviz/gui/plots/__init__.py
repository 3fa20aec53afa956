"""What every chart is made of: axes, a canvas in pixels, markers and a legend."""
