verdict: wrong-answer
fault: values left under the result are not noticed
