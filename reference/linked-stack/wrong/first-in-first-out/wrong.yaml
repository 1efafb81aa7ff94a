verdict: wrong-answer
fault: items come out in the order that they went in
