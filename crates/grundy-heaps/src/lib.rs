//! Take-and-break games for grundy: codes, kernels, periods and genera.
