"""The exact methods for a dense X with few columns.

solve, zero_one → continuation → basis → newton                          (smooth losses)
                                       → program → working_set → interior_point  (hinge)
"""
