verdict: wrong-answer
fault: brackets left open by one call are still there in the next
