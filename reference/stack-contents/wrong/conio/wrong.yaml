verdict: build-error
fault: the program needs a header that only DOS and Windows have
