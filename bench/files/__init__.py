"""Reading and writing files safely. The referee imports these modules, so they use little of the library."""
