Feature: Running the game

  Background:
    Given I use the "harbour" database
    And I add player and character "Ann"

  Scenario: Only a wizard can shout
    Given the server is started
    When I log on as "Ann"
    And I type "@wall Free ale"
    Then I see "Permission denied."
    When the admin types "@wall Last orders"
    Then I see "Last orders"

  Scenario: A reload keeps players on and where they were
    Given the server is started
    When I log on as "Ann"
    And I type "north"
    And the server is reloaded
    Then I see "Restart finished."
    When I type "look"
    Then I see "Tavern"

  Scenario: Stopping saves the world
    Given the server is started
    When I log on as "Ann"
    And I type "north"
    And I type "@desc me=Soaked to the skin."
    And the server is stopped
    Then the character's saved room is "Tavern"
    And the character's saved description is "Soaked to the skin."

  Scenario: A crash loses what came after the last save
    Given the server is started
    When I log on as "Ann"
    And the admin types "give *Ann=10"
    And the admin types "@dump"
    And the admin types "give *Ann=5"
    And the server is killed
    And the server is started
    And I log on as "Ann"
    Then I have "160" pennies

  Scenario: The first visit of a day is paid
    Given the date is "2031-12-31 23:58"
    And the server is started
    When I log on as "Ann"
    Then I have "150" pennies
    When I log off
    And the server runs for "3" minutes
    And I log on as "Ann"
    Then I have "200" pennies

  Scenario: Three days away earn one day's pay
    Given the server is started
    When the server is down for "3" days
    And I log on as "Ann"
    Then I have "200" pennies
