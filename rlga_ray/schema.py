"""The base of all settings models, and their errors in the user's terms."""

import re
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails

from rlga_ray.errors import InputError, suggestion


class Schema(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, values: Any) -> Any:
        for key in values if isinstance(values, dict) else ():
            if key not in cls.model_fields:
                known = f"; the keys here are {', '.join(cls.model_fields)}"
                raise ValueError(f"unknown key {key!r}{suggestion(key, cls.model_fields) or known}")
        return values

    @classmethod
    def parse(cls, values: dict[str, Any], source: str) -> Self:
        """Validate `values`, or raise an InputError that starts with `source`."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            faults = [f"{source}: {_describe(fault)}" for fault in error.errors()]
            raise InputError("\n".join(faults)) from None


def _describe(fault: ErrorDetails) -> str:
    key = ".".join(str(part) for part in fault["loc"])
    if fault["type"] == "value_error":
        problem = str(fault["ctx"]["error"])
    elif fault["type"] == "missing":
        problem = "this key is required"
    elif fault["type"] in ("model_type", "dict_type"):
        problem = f"should be a table such as [{key}], not {fault['input']!r}"
    else:
        problem = f"{fault['msg'].removeprefix('Input ')} (got {fault['input']!r})"
        if fault["type"] == "literal_error":
            choices = re.findall("'([^']*)'", fault["ctx"]["expected"])
            problem += suggestion(str(fault["input"]), choices)
    return f"{key}: {problem}" if key else problem
