verdict: wrong-answer
fault: any closing bracket closes any opening one
