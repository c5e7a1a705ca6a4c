"""Why a forecast is what it is: SHAP, integrated gradients, attention and fuzzy rules."""
