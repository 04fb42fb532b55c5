Feature: Balm at its edges
  A balm heals half of what is left of it, rounded down: twice at login, then once a turn.
  It stops when its time is up, and heals the rest: the catch-up. If it fills the character up, or has
  no amount or no duration, HP goes to the maximum and it stops early.
  Characters have 30 max HP unless a step says otherwise, and regain 1 HP on turns 2, 5, 8 and so on.

  Background:
    Given I use the "minimal" database
    And I add player and character "Ann"

  Scenario: The catch-up stops at max HP
    Login heals 6 and 3. Of the 3 that are left, there is room for only 1.

    Given I set the character's current HP to "20"
    And I give the character a balm effect of "12" for "1" turn
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then I have this timeline:
      | turn | HP |
      | 0    | 29 |
      | 1    | 30 |
      | 2    | 30 |

  Scenario: A balm of one turn is all catch-up
    Login heals 10 and 5. The other 5 come at once on turn 1.

    Given I set the character's current HP to "1"
    And I give the character a balm effect of "20" for "1" turn
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then I have this timeline:
      | turn | HP |
      | 0    | 16 |
      | 1    | 21 |
      | 2    | 22 |
      | 3    | 22 |

  Scenario: A balm says when it wears off, and logs its catch-up
    Given I set the character's current HP to "1"
    And I give the character a balm effect of "20" for "3" turns
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then I do not see "worn off" on turn "2"
    And I see "The Balm spell has worn off." on turn "3"
    And the server logs "Ann_name balm catch-up +2 = 22"

  Scenario: A balm that overflows at login is gone before the game begins
    Given I set the character's current HP to "25"
    And I give the character a balm effect of "20" for "3" turns
    And the server is started
    When I log on as "Ann"
    And I enter the game
    And I type "show effects"
    Then I see "Total = 0"
    And I have a current HP of "30"
    And my HP is unchanged for "3" turns
    And I never see "worn off"

  Scenario: A balm that fills the character up stops early
    Login heals 10 and 5, and the first tick heals the missing 2, with four turns to go.

    Given I set the character's current HP to "13"
    And I give the character a balm effect of "20" for "5" turns
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then I have this timeline:
      | turn | HP |
      | 0    | 28 |
      | 1    | 30 |
      | 2    | 30 |
    And I see "The Balm spell has worn off." on turn "1"

  Scenario: A balm of 1 heals only by its catch-up
    Half of 1 is 0, so the amount never shrinks.

    Given I set the character's current HP to "1"
    And I give the character a balm effect of "1" for "4" turns
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then I have this timeline:
      | turn | HP |
      | 0    | 1  |
      | 1    | 1  |
      | 2    | 2  |
      | 3    | 2  |
      | 4    | 3  |

  Scenario: A balm of 0 heals completely
    Given I set the character's current HP to "1"
    And I give the character a balm effect of "0" for "3" turns
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then I have a current HP of "30"

  Scenario: A balm with no duration heals completely
    Given I set the character's current HP to "1"
    And I give the character a balm effect of "4" for "0" turns
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then I have a current HP of "30"

  Scenario: A permanent balm heals completely, and does not stay
    Permanent is stored as a duration of -1, which counts as no duration.

    Given I set the character's current HP to "1"
    And I give the character a permanent balm effect of "4"
    And the server is started
    When I log on as "Ann"
    And I enter the game
    And I type "show effects"
    Then I see "Total = 0"
    And I have a current HP of "30"

  Scenario Outline: A second balm replaces the first unless it is smaller: <case>
    In each case what remains is 20 for 3.

    Given I set the character's current HP to "1"
    And I give the character these effects:
      | effect | amount   | turns          |
      | balm   | <first>  | <first turns>  |
      | balm   | <second> | <second turns> |
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then I have this timeline:
      | turn | HP |
      | 0    | 16 |
      | 1    | 18 |
      | 2    | 20 |
      | 3    | 22 |
      | 4    | 22 |

    Examples:
      | case    | first | first turns | second | second turns |
      | larger  | 10    | 9           | 20     | 3            |
      | equal   | 20    | 9           | 20     | 3            |
      | smaller | 20    | 3           | 19     | 9            |

  Scenario: A balm that is drunk lands once, and ticks in the same turn
    A bottle is 20 for 3. Turn 1 heals 10 and 5, turn 2 heals 2, and the catch-up is 3.

    Given I set the character's current HP to "1"
    And the server is started
    When I log on as "Ann"
    And I enter the game
    And I type "drink balm"
    Then I have this timeline:
      | turn | HP |
      | 0    | 1  |
      | 1    | 16 |
      | 2    | 19 |
      | 3    | 22 |

  Scenario: A bottle replaces a balm that has nearly run out
    Only 3 is left after login. The new 20 heals 10, 5 and a catch-up of 5.

    Given I set the character's max HP to "60"
    And I set the character's current HP to "1"
    And I give the character a balm effect of "10" for "9" turns
    And the server is started
    When I log on as "Ann"
    And I enter the game
    And I type "drink balm"
    Then I have this timeline:
      | turn | HP |
      | 0    | 8  |
      | 1    | 18 |
      | 2    | 24 |
      | 3    | 29 |
      | 4    | 29 |

  Scenario: A bottle is wasted on a stronger balm
    25 is left after login. It heals 12, 6, 3 and a catch-up of 4, as if nothing had been drunk.

    Given I set the character's max HP to "200"
    And I set the character's current HP to "1"
    And I give the character a balm effect of "100" for "4" turns
    And the server is started
    When I log on as "Ann"
    And I enter the game
    And I type "drink balm"
    Then I see "You drink a bottle of balm." on turn "1"
    And I have this timeline:
      | turn | HP  |
      | 0    | 76  |
      | 1    | 88  |
      | 2    | 95  |
      | 3    | 98  |
      | 4    | 102 |

  Scenario: Contagion quarters each portion, but not the catch-up
    The portions are 4 and 3 at login, then 3 and 2. That leaves 20. Contagion also stops regeneration.

    Given I set the character's max HP to "60"
    And I set the character's current HP to "1"
    And I give the character a permanent contagion effect of "1"
    And I give the character a balm effect of "32" for "3" turns
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then I have this timeline:
      | turn | HP |
      | 0    | 8  |
      | 1    | 11 |
      | 2    | 13 |
      | 3    | 33 |

  Scenario: A balm waits while its owner is at the main menu
    Given I set the character's current HP to "1"
    And I give the character a balm effect of "20" for "3" turns
    And the server is started
    When I log on as "Ann"
    And the server runs for "5" turns
    And I enter the game
    Then I have this timeline:
      | turn | HP |
      | 0    | 16 |
      | 1    | 18 |
      | 3    | 22 |
