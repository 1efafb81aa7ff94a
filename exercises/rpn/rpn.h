#ifndef RPN_H
#define RPN_H

typedef enum { RPN_OK, RPN_TOO_FEW, RPN_TOO_MANY, RPN_DIVISION_BY_ZERO } RpnStatus;

/* With RPN_OK, stores the value of the expression in *result. */
RpnStatus rpn_evaluate(const char *text, int *result);

#endif
