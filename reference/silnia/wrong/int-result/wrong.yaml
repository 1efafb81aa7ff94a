verdict: undefined-behaviour
fault: the product is worked out in an int, which overflows
