"""An option that takes one value is refused with two, where the parser would keep the last without a word."""

from copy import copy
from typing import Any

from typer import BadParameter
from typer.core import TyperCommand, TyperOption


class Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        probe = copy(self)
        probe.params = [copy(each) for each in self.params]
        single = [each for each in probe.params if isinstance(each, TyperOption) and not each.multiple]
        for option in single:
            option.multiple = True
        given = probe.make_parser(ctx).parse_args(list(args))[0]
        for option in single:
            if len(set(given.get(option.name or "", ()))) > 1:
                raise BadParameter("it was given twice, and takes one value", ctx, option)
        return super().parse_args(ctx, args)
